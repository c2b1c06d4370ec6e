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

	{Name: "gitea", start: program{ready: "/", userHeader: "X-Webauth-User"}.start, pages: []string{
		"", "harbor/tariffs", "harbor/tariffs/issues", "harbor/tariffs/issues/1", "harbor/tariffs/src/branch/main/tariffs/dues.py",
		"harbor/tariffs/_edit/main/tariffs/dues.py", "harbor/tariffs/projects/1", "harbor/tariffs/pulls/13/files", "harbor/tariffs/settings", "user/settings",
	}},
	// Each page has a workspace of its own, or it would reopen the tabs of the others.
	{Name: "jupyterlab", start: program{ready: "/lab"}.start, pages: []string{
		"lab?reset", "lab/workspaces/notebook/tree/orders.ipynb", "lab/workspaces/table/tree/orders.csv", "lab/workspaces/code/tree/dues.py",
	}},
	{Name: "wagtail", start: program{ready: "/admin/"}.start, pages: []string{
		"admin/", "admin/pages/3/", "admin/pages/4/edit/", "admin/snippets/guides/port/", "admin/snippets/guides/port/edit/1/",
		"admin/images/", "admin/reports/site-history/", "admin/account/",
	}},
	{Name: "streamlit", start: program{ready: "/_stcore/health"}.start, pages: []string{""}},
	{Name: "datasette", start: program{ready: "/"}.start, pages: []string{
		"", "freight", "freight/orders?_facet=status&_facet=port_id", "freight/ports", "freight/ports/1", "freight?sql=select+status,+count(*)+from+orders+group+by+1",
	}},
	{Name: "django-arabic", start: program{ready: "/admin/"}.start, pages: []string{
		"admin/", "admin/freight/order/", "admin/freight/order/1/change/", "admin/freight/product/", "admin/freight/port/add/", "admin/auth/group/add/",
	}},

	{Name: "mui", start: static, pages: []string{"", "?page=orders", "?page=catalog"}},
	{Name: "antd", SetAside: true, start: static, pages: []string{"", "?page=orders", "?page=catalog"}},
	{Name: "element-chinese", start: static, pages: []string{"", "?page=orders", "?page=catalog"}},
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
	{Name: "gentelella", start: static, pages: []string{
		"1/production/form", "1/production/form_advanced", "1/production/form_wizards", "1/production/tables", "1/production/tables_dynamic", "1/production/general_elements", "1/production/calendar",
		"production/index", "production/form_advanced", "production/tables_dynamic", "production/general_elements", "production/file_manager", "production/kanban", "production/settings",
	}},
	{Name: "kitchensink", start: kitchensink, pages: []string{
		"", "todo", "commands/actions", "commands/querying", "commands/traversal", "commands/assertions", "commands/misc", "commands/network-requests",
	}},
}
