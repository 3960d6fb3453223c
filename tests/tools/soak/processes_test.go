package soak

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// halfWritten is the name of a file that has yet to be renamed into place.
var halfWritten = regexp.MustCompile(`^\..*\d{12}$`)

// commandLine is "" for a process that has ended, reaped or not.
func commandLine(id int) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
	return strings.ReplaceAll(string(data), "\x00", " ")
}

func processIDs() (ids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// descendants lists the processes under root whose command line has the text,
// the nearest first.
func descendants(root int, text string) (found []int) {
	if root == 0 {
		return nil
	}
	children := map[int][]int{}
	for _, id := range processIDs() {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
		// The name, in brackets, is followed by the state and the parent.
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 {
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], id)
		}
	}
	for queue := children[root]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if strings.Contains(commandLine(queue[0]), text) {
			found = append(found, queue[0])
		}
	}
	return found
}

// keeperOf reads a session's keeper from the data folder. It is 0 unless that
// process still has the session's name, which no other run shares.
func keeperOf(home, session, browser string) int {
	text, _ := os.ReadFile(filepath.Join(home, "keepers", session+"."+browser+".lock"))
	if id, _ := strconv.Atoi(string(text)); strings.HasSuffix(commandLine(id), " keeper "+browser+" "+session+" ") {
		return id
	}
	return 0
}

// leftovers lists what a run in the folder has left, once processes that were
// just killed have had time to go. Each process of the run has the folder's
// name in its arguments or its working folder.
func leftovers(folder string) (left []string) {
	for giveUp := time.Now().Add(grace); ; time.Sleep(100 * time.Millisecond) {
		left = nil
		for _, id := range processIDs() {
			working, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", id))
			if line := commandLine(id); strings.Contains(working+line, filepath.Base(folder)) {
				left = append(left, fmt.Sprintf("process %d: %.120s", id, line))
			}
		}
		if len(left) == 0 || time.Now().After(giveUp) {
			break
		}
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		parent := filepath.Base(filepath.Dir(path))
		temporary := filepath.Dir(path) == filepath.Join(folder, "tmp") || halfWritten.MatchString(entry.Name())
		if temporary || parent == "keepers" || entry.Type() == fs.ModeSocket {
			left = append(left, "file "+path)
		}
		return nil
	})
	return left
}
