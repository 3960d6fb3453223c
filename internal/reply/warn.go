package reply

// Warn adds a warning, already redacted, that only the finished result could show.
func (r *Result) Warn(warning string) {
	var warnings []string
	r.Field("warnings", &warnings)
	r.set("warnings", encode(append(warnings, warning), nil))
	r.Notes = append(r.Notes, Printable("warning: "+warning))
}
