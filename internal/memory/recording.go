package memory

import (
	"context"
	"path/filepath"

	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
)

// Recording is a job that a session is doing, or last did, to be made a recipe.
type Recording struct {
	Name  string             `json:"name"`
	App   site.App           `json:"app"`
	Steps []profile.Recorded `json:"steps"`
	// Restart says that the job began at a sign-in, so that it starts from the page of its first step.
	Restart bool `json:"restart,omitempty"`
	// Held is the position, from 1, of the step whose write waits for an answer.
	Held int `json:"held,omitempty"`
	// Typed lets a later step be recognised as naming what was typed. It is emptied when the recording ends.
	Typed []Typed `json:"typed,omitempty"`
	// Slugs are those texts as a site would put them in an address.
	Slugs []Typed `json:"slugs,omitempty"`
	Salt  string  `json:"salt,omitempty"`
}

// Typed is a text that is known only by its length and a short hash.
type Typed struct {
	Param  string `json:"param"`
	Length int    `json:"length"`
	Hash   string `json:"hash"`
}

func (r Recording) isWhole() bool { return r.Name != "" && r.App.Host != "" && len(r.Steps) > 0 }

func (f Folder) recordingPath(session, browser string) string {
	return filepath.Join(f.Path, "recordings", session+"."+browser+".json")
}

// StartRecording replaces the session's recording.
func (f Folder) StartRecording(ctx context.Context, session, browser string, recording Recording) error {
	return updateEntries(ctx, f, f.recordingPath(session, browser), func([]Recording) ([]Recording, error) { return []Recording{recording}, nil })
}

// UpdateRecording changes the session's recording, and returns it.
func (f Folder) UpdateRecording(ctx context.Context, session, browser string, change func(*Recording)) (changed Recording, err error) {
	err = updateEntries(ctx, f, f.recordingPath(session, browser), func(all []Recording) ([]Recording, error) {
		if len(all) == 0 {
			return nil, fault.New(fault.NotFound, "this session has recorded nothing").Then("open the job's first page, and run `safari recipe record NAME`")
		}
		change(&all[0])
		changed = all[0]
		return all, nil
	})
	return changed, err
}

// EndRecording keeps only the steps.
func (f Folder) EndRecording(ctx context.Context, session, browser string) (Recording, error) {
	return f.UpdateRecording(ctx, session, browser, func(r *Recording) { r.Typed, r.Slugs, r.Salt = nil, nil, "" })
}
