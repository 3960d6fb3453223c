package page

// Select chooses options by label or value. It may type them into a custom list's search box.
func Select(target Target, options []string, chosen *Entered) Change {
	return Change{request: Request{Op: "select", Args: Args{"target": target}, Private: options, purpose: Composing}, out: chosen}
}

// SelectListed is Select without typing.
func SelectListed(target Target, options []string, chosen *Entered) Change {
	return Change{request: Request{Op: "select", Args: Args{"target": target, "onlyListed": true}, Private: options}, out: chosen}
}

// Check turns a checkbox, radio or switch on or off.
func Check(target Target, checked bool) Change {
	return Change{request: Request{Op: "check", Args: Args{"target": target, "checked": checked}}}
}
