package apps

var catalog = []App{
	{Name: "gmail", start: infinity, pages: []string{"#/inbox", "#/email/1", "#/settings"}},
	{Name: "gmail-accounts-and-contacts", start: infinity, pages: []string{""}},
	{Name: "gitlab-plan-and-track", start: infinity, pages: []string{"#/issues", "#/boards", "#/epics", "#/milestones", "#/labels", "#/new-issue"}},
	{Name: "paypal-my-wallet", start: infinity, pages: []string{""}},
	{Name: "figma-slides", start: infinity, pages: []string{""}},
	{Name: "figma-text-and-typography", start: infinity, pages: []string{"#/layers", "#/styles", "#/fonts", "#/settings"}},
	{Name: "elation-prescriptions", start: infinity, pages: []string{"#/chart", "#/rx-requests", "#/med-history", "#/settings"}},
	{Name: "elation-clinical-records", start: infinity, pages: []string{"#/patients", "#/patients/pat_001", "#/templates", "#/settings"}},
	{Name: "elation-patient-communication", start: infinity, pages: []string{"#/home", "#/inbox", "#/patients", "#/appointments", "#/settings"}},
	{Name: "xero-invoicing", SetAside: true, start: infinity, pages: []string{"#/dashboard", "#/invoices", "#/quotes", "#/settings"}},
	{Name: "linear-account-settings", start: infinity, pages: []string{"#/profile", "#/preferences", "#/notifications", "#/security"}},
	{Name: "superhuman-general", start: infinity, pages: []string{"#/inbox", "#/email/1", "#/calendar", "#/settings"}},
	{Name: "handshake-career-exploration", start: infinity, pages: []string{"#/feed", "#/jobs", "#/employers", "#/events", "#/messages", "#/profile"}},

	{Name: "ag-grid", Quick: true, start: static, pages: []string{""}},
	{Name: "widgets", Quick: true, start: static, pages: []string{"", "calendar"}},
	{Name: "shoelace", Quick: true, start: static, pages: []string{"", "catalog"}},
	{Name: "tabulator", SetAside: true, start: static, pages: []string{""}},
	{Name: "editors", start: static, pages: []string{"monaco-0.52", "monaco-0.54", "codemirror-5", "codemirror-6", "quill"}},
	{Name: "swagger-ui", SetAside: true, start: static, pages: []string{""}},
	{Name: "tabler", SetAside: true, start: static, pages: []string{"", "form-elements", "tables", "datatables", "modals", "tabs", "settings", "tasks"}},
	{Name: "adminlte", start: static, pages: []string{
		"", "pages/forms/general", "pages/forms/advanced", "pages/tables/data", "pages/UI/general", "pages/UI/modals",
		"pages/mailbox/mailbox", "pages/kanban", "pages/calendar", "pages/examples/invoice",
	}},
	{Name: "kitchensink", start: kitchensink, pages: []string{
		"", "todo", "commands/actions", "commands/querying", "commands/traversal", "commands/assertions", "commands/misc", "commands/network-requests",
	}},
}
