package consent

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
)

// AskAtTerminal reads the terminal itself, since standard input is the agent's.
func AskAtTerminal(ctx context.Context, question string) (bool, error) {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return false, err
	}
	defer func() { _ = terminal.Close() }()
	defer context.AfterFunc(ctx, func() { _ = terminal.Close() })()
	if _, err := fmt.Fprintf(terminal, "%s\n\nType allow to allow it; anything else denies it: ", question); err != nil {
		return false, err
	}
	answer, _ := bufio.NewReader(terminal).ReadString('\n')
	return strings.EqualFold(strings.TrimSpace(answer), "allow"), nil
}
