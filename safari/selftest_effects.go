package safari

// effects say, for each check of the self-test, what the user will meet on a Mac
// where it fails. The simulated Mac has a switch for each assumption that no
// document confirms, and tests/e2e/mac runs the commands with it set both ways.
var effects = map[string]string{
	"transport":  "text may not reach a page, or come back, unchanged",
	"page_world": "we cannot see or hold what a page sends",
	"spawn_time": "every command is slow to start",
	"event_time": "every command is slow",
	"cleanup":    "the self-test has left a tab open, or another one selected",

	"background_script":  "page actions are `hidden` until `safari tab show`",
	"new_tab_position":   "a new tab is found by comparing listings, which is slower",
	"new_tab_background": "a new tab shows for a moment, before the user's is selected again",
	"stays_behind":       "Safari takes the focus when a tab is opened or selected",
	"bulk_listing":       "each window is listed by itself, which is slower",
	"tab_filter":         "`open` and `tab close` act one Apple event after their proof of the tab, not within it",
	"process_list":       "a sandbox or a restart of Safari can be reported as `not_running`",
	"tab_process":        "a tab that is only busy can be reported as `dialog_open`",

	"script_errors":       "error -2700 counts as a script that failed",
	"large_result":        "a large result is `stale`, with its effect unknown",
	"departure_mark":      "a tab that reloads by itself is `stale`",
	"cross_origin_load":   "a tab that goes to another origin is `stale`",
	"cross_site_redirect": "a tab that is slowly redirected to another site is `stale`",
	"popup":               "a page cannot open a tab, and the reply warns that none appeared",
	"strict_csp":          "pages with a strict Content Security Policy cannot be used",
	"trusted_types":       "pages with Trusted Types are `hidden` or `unsupported`",
	"error_page":          "a failed load is `hidden` or `unsupported` in place of `network`",
	"form_data":           "a form may get past a site's rule, or be posted twice",
	"scripted_load":       "a load that a page's script starts may get past a site's rule",

	"hidden_timers":    "a hidden page stands still even while we wait for it, so it needs `open --window`",
	"hidden_frames":    "a page whose frames have stopped may not be woken",
	"hidden_observers": "a hidden page may get an observer's callback twice, or never",
	"hidden_paint":     "a tab that nobody has looked at is taken to have been seen, and can be `stale`",
	"hidden_click":     "a page that measures its viewport needs `open --window` or `tab show`",
	"own_window":       "a window of our own stays in front of the user's",
	"window_profile":   "--profile with --window is `unsupported`",
	"window_size":      "--size is not met",

	"window_match":        "screenshots are `hidden` or, among windows of one size, move ours by 6 points for a moment",
	"window_move":         "screenshots are `ambiguous` among windows of one size and title",
	"capture":             "screenshots and PDFs are `unsupported`",
	"accessibility_match": "dialogs are `ambiguous` among windows of one size",
	"native_pointer":      "a click with --native is `not_verified`",
	"native_keys":         "typing with --native is `not_verified`",
	"comes_forward":       "`handoff` may leave the tab behind another app",

	"own_dialog":     "`approver: person` denies everything",
	"dialog_blocks":  "a page's dialog is not recognised",
	"dialog_tree":    "a page's dialog cannot be read or answered, and is `unsupported`",
	"dialog_buttons": "a page's dialog is `ambiguous`",

	"download":        "a file that only the browser can fetch does not arrive until the user allows it",
	"download_source": "a file that only the browser can fetch may be left in Downloads",
	"download_page":   "a file that a page's script or form downloads may be left in Downloads",
}
