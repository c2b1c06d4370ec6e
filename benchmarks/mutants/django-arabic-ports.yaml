version: 2
name: A port is added, found and deleted, in Arabic
url: ${base}/admin/freight/port/
problems: fail
steps:
  - expect: 6 الموانئ
  - click: {role: link, name: أضف ميناء}
  - fill: {label: الاسم, value: بيروت}
  - fill: {label: الدولة, value: لبنان}
  - click: {role: button, name: احفظ}
  - expect: {text: 7 الموانئ, visible: {text: لبنان, row: بيروت}}
  - click: {role: link, name: صلالة}
  - fill: {label: الاسم, value: صحار}
  - click: {role: button, name: احفظ}
  - expect: {visible: {text: عُمان, row: صحار}}
  - check: {role: checkbox, row: طنجة}
  - select: {label: الإجراء, option: احذف الموانئ المحدّدة}
  - click: {role: button, name: نفّذ}
  - click: {role: button, name: نعم، أنا متأكد}
  - expect: {text: [6 الموانئ, الإمارات, عُمان], no_text: المغرب}
  - fill: {label: Search, value: بيروت, submit: true}
  - expect: {text: لبنان, no_text: الإمارات}
