package infinity

import "slices"

// days are each app's present. Verifiers expect it of tasks that say "next Monday" or "overdue", and lists sort and label by it.
var days = map[string]string{
	"elation-clinical-records":      "2026-03-08", // The verifiers of task_h58 and task_h59 name it.
	"elation-patient-communication": "2026-03-02", // The last message. The open appointments begin a day later.
	"elation-prescriptions":         "2026-03-02", // The day after the last refill request.
	"figma-slides":                  "2025-10-14", // The last edit.
	"figma-text-and-typography":     "2026-03-03", // The last edit.
	"gitlab-plan-and-track":         "2026-02-28", // After the last update, and before a snooze ends.
	"gmail":                         "2026-02-24", // After the last mail, and before the first snooze ends.
	"gmail-accounts-and-contacts":   "2026-03-07", // The last login.
	"handshake-career-exploration":  "2026-03-07", // Its scripts name it.
	"linear-account-settings":       "2026-03-06", // Its scripts and the verifier of task_h80 name it.
	"paypal-my-wallet":              "2026-03-07", // The last transaction.
	"superhuman-general":            "2026-03-08", // The mail ends a day earlier, but task_h42 calls an event of this day today's.
	"xero-invoicing":                "2026-03-06", // The verifier of task_h61 names it.
}

// Clock is when the task takes place, in UTC, or "" in an app that is not known. The hour is after each app's last record.
func (t Task) Clock() string {
	if day, known := days[t.App]; known {
		return day + "T10:00:00"
	}
	return ""
}

// alreadyDone are the tasks whose verifiers pass on the app's first state.
var alreadyDone = map[string][]string{
	"elation-patient-communication": {"task_h4"},
	"figma-slides":                  {"task_e19"},
	"handshake-career-exploration":  {"task_e15", "task_m4", "task_h17"},
	"superhuman-general":            {"task_e3", "task_e8", "task_m9", "task_m13", "task_m14", "task_h46"},
	"xero-invoicing":                {"task_m20"},
}

// IsUnfair reports whether the task cannot be done, or passes when nothing is.
func (t Task) IsUnfair() bool {
	// The app never shows the menu that moves a mail to a category.
	return (t.App == "gmail" && t.ID == "task_m3") || slices.Contains(alreadyDone[t.App], t.ID)
}
