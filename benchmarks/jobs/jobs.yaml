# Everyday jobs in apps that others wrote. scripts/jobs installs the apps and plays it.
# Each reference tests the model's tools: it sees only what a model would. It says nothing of what a model achieves.
name: Jobs in real apps
max_steps: 25
tasks:
  - name: gitea-change-a-line
    task: In tariffs/dues.py, raise the base fee at Genoa from 180 to 185. Change nothing else, and commit to main.
    site: &gitea {command: {run: [../../bin/apps, -episode, gitea], env: [WEBAGENT_APPS], timeout: 3m}, ready: /}
    start: /harbor/tariffs/src/branch/main/tariffs/dues.py
    command: &grade [python3, grade.py]
    reference:
      calls:
        - click: {ref: link "Edit File"}
        - type: {ref: textbox "Editor content", replace: total = 180, text: total = 185}
        - read: {ref: textbox "Editor content"}
          says: def dues_at_santos
        - scroll: {direction: down}
        - click: {ref: button "Commit Changes"}

  - name: gitea-add-a-line
    task: Add Valencia, with 12 berths, to the end of data/ports.csv, and commit to main.
    site: *gitea
    start: /harbor/tariffs/src/branch/main/data/ports.csv
    command: *grade
    reference:
      calls:
        - click: {ref: link "Edit File"}
        - type: {ref: textbox "Editor content", append: true, text: "Valencia,12\n"}
        - scroll: {direction: down}
        - click: {ref: button "Commit Changes"}

  - name: gitea-edit-an-issue
    task: The description of this issue calls dues_at_genoa. Make that dues_at_busan, and leave the rest as it is.
    site: *gitea
    start: /harbor/tariffs/issues/2
    command: *grade
    reference:
      calls:
        - click: {ref: clickable "svg octicon kebab horizontal"}
        - click: {ref: menuitem "Edit"}
        - type: {ref: {element: textbox, before: button "Save"}, replace: genoa, text: busan}
        - click: {ref: button "Save"}

  - name: gitea-swap-labels
    task: Take the label urgent off this issue, and add the label docs.
    site: *gitea
    start: /harbor/tariffs/issues/1
    command: *grade
    reference:
      calls:
        - select: {ref: combobox "Labels", option: urgent, deselect: true}
        - select: {ref: combobox "Labels", option: docs}
        - click: {ref: textbox "Leave a comment"}       # Gitea saves when the list closes.

  - name: gitea-attach-a-file
    task: Comment "Here is the manifest." on this issue, with manifest.csv attached.
    site: *gitea
    start: /harbor/tariffs/issues/4
    files: files/manifest.csv
    command: *grade
    reference:
      calls:
        - type: {ref: textbox "Leave a comment", text: Here is the manifest.}
        - upload: {ref: button "Drop files, file: manifest.csv}
        - click: {ref: button "Comment"}

  - name: gitea-move-a-card
    task: Move the card "Explain the weight bands" to the column Done.
    site: *gitea
    start: /harbor/tariffs/projects/1
    command: *grade
    reference:
      calls:
        - drag: {ref: link "Explain the weight bands", to: {element: clickable, after: "Done |"}}

  - name: gitea-collect-issues
    task: Save all the open issues of this repository as a CSV file.
    site: *gitea
    start: /harbor/berths/issues
    command: *grade
    reference:
      calls:
        - find: {text: Next}
        - extract: {next: link "Next"}
          says: Saved 44 rows

  - name: wagtail-change-a-word
    task: The gate now closes at 15:30. Correct the intro, keep its formatting, and publish.
    site: &wagtail {command: {run: [../../bin/apps, -episode, wagtail], env: [WEBAGENT_APPS], timeout: 3m}, ready: /admin/}
    start: /admin/pages/4/edit/
    command: *grade
    reference:
      calls:
        - type: {ref: textbox "" value="Ships, replace: "14:00", text: "15:30"}
        - click: {ref: button "More actions"}
        - click: {ref: button "Publish"}

  - name: wagtail-add-an-item
    task: Add "Pay the dues" to the end of the list in the intro, and publish.
    site: *wagtail
    start: /admin/pages/4/edit/
    command: *grade
    reference:
      calls:
        - type: {ref: textbox "" value="Ships, append: true, text: "\nPay the dues"}
        - click: {ref: button "More actions"}
        - click: {ref: button "Publish"}

  - name: wagtail-make-bold
    task: Make the word "manifest" in the intro bold, and publish.
    site: *wagtail
    start: /admin/pages/4/edit/
    command: *grade
    reference:
      calls:
        - select: {ref: textbox "" value="Ships, option: manifest}
        - click: {ref: button "Bold}
        - click: {ref: button "More actions"}
        - click: {ref: button "Publish"}

  - name: wagtail-make-a-link
    task: Link the word "receipt" in the intro to https://example.com/receipts, and publish.
    site: *wagtail
    start: /admin/pages/4/edit/
    command: *grade
    reference:
      calls:
        - select: {ref: textbox "" value="Ships, option: receipt}
        - click: {ref: button "Link}
        - click: {ref: link "External link"}
        - type: {ref: textbox "URL, text: "https://example.com/receipts", submit: true}
        - click: {ref: button "More actions"}
        - click: {ref: button "Publish"}

  - name: wagtail-read-a-pdf
    task: What is the pilot's fee at Santos? It is in the document "Pilot fees".
    site: *wagtail
    start: /admin/documents/
    command: *grade
    reference:
      calls:
        - click: {ref: link "pilot-fees.pdf"}
        - read: {file: pilot-fees.pdf}
          says: "Santos: 660 euros"
      answer: 660 euros

  - name: wagtail-read-an-export
    task: Export the redirects as an XLSX file. How many of those in it are temporary?
    site: *wagtail
    start: /admin/redirects/
    command: *grade
    reference:
      calls:
        - click: {ref: button "Actions"}
        - click: {ref: link "Download XLSX"}
        - read: {file: spreadsheet-export.xlsx}
          says: [/2016/durban, temporary]
      answer: 12 are temporary.

  - name: wagtail-collect-redirects
    task: Save every page of this list as one CSV file.
    site: *wagtail
    start: /admin/redirects/
    command: *grade
    reference:
      calls:
        - find: {text: Next}
        - extract: {next: link "Next"}
          says: Saved 110 rows

  - name: wagtail-upload-a-document
    task: Add manifest.csv to the documents.
    site: *wagtail
    start: /admin/documents/
    files: files/manifest.csv
    command: *grade
    reference:
      calls:
        - click: {ref: link "Add a document"}
        - upload: {ref: clickable "Drag and drop, file: manifest.csv}

  - name: wagtail-delete-a-range
    task: Delete the four ports from Lagos to Santos.
    site: *wagtail
    start: /admin/snippets/guides/port/?ordering=name
    command: *grade
    reference:
      calls:
        - click: {ref: {element: checkbox, before: Lagos}}
        - click: {ref: {element: checkbox, before: Santos}, hold: [Shift]}
        - click: {ref: link "Delete}
        - click: {ref: 'button "Yes, delete"'}

  - name: jupyterlab-rerun-a-cell
    task: Work out the dues at Genoa for 30 tons in place of 26. Run that cell, and save the notebook.
    site: &jupyterlab {command: {run: [../../bin/apps, -episode, jupyterlab], env: [WEBAGENT_APPS], timeout: 3m}, ready: /lab}
    start: /lab/tree/orders.ipynb
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: Idle}
        - find: {text: dues_at_genoa(26)}
        - type: {ref: 'textbox "[3]:"', replace: "26", text: "30"}
        - press: {key: Shift+Enter}
        - wait: {seconds: 60, text: "270.0"}
        - press: {key: Control+s}

  - name: jupyterlab-add-a-function
    task: "Add this function to the end of dues.py, and save it:\ndef double(dues):\n    return (dues * 2)"
    site: *jupyterlab
    start: /lab/tree/dues.py
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: dues_at_antwerp}
        - type: {ref: textbox, append: true, text: "\n\ndef double(dues):\n    return (dues * 2)\n"}
        - press: {key: Control+s}

  - name: jupyterlab-move-two-files
    task: Move dues.py and orders.csv into the folder archive.
    site: *jupyterlab
    start: /lab
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: orders.ipynb}
        - click: {ref: listitem "dues.py}
        - click: {ref: listitem "orders.csv, hold: [Control]}
        - drag: {ref: listitem "dues.py, to: archive}

  - name: jupyterlab-upload-a-file
    task: Upload manifest.csv to the top folder.
    site: *jupyterlab
    start: /lab
    files: files/manifest.csv
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: orders.ipynb}
        - upload: {ref: button "Upload Files", file: manifest.csv}

  - name: streamlit-set-a-range
    task: Show only the orders with a quantity from 137 to 262.
    site: &streamlit {command: {run: [../../bin/apps, -episode, streamlit], env: [WEBAGENT_APPS], timeout: 3m}, ready: /_stcore/health}
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: How quotes are made}
        - type: {ref: slider "Quantity — start, text: "137"}
        - type: {ref: slider "Quantity — end, text: "262"}

  - name: streamlit-filter-and-download
    task: Show cancelled orders in place of packed ones, leave the other filters, and download the orders as CSV.
    site: *streamlit
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: How quotes are made}
        - click: {ref: button "Remove Packed"}
        - select: {ref: combobox "Status", option: Cancelled}
        - click: {ref: tab "Orders"}
        - find: {text: Download CSV}
        - click: {ref: button "Download CSV"}
        - read: {file: orders.csv}
          says: Cancelled

  - name: streamlit-get-a-quote
    task: What is the quote in USD for container CNT-173, at 21 tons?
    site: *streamlit
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: How quotes are made}
        - click: {ref: radio "USD"}
        - select: {ref: combobox "Container", option: CNT-173}
        - type: {ref: spinbutton "Weight in tons", text: "21", submit: true}
        - click: {ref: button "Calculate quote"}
          says: 1925 USD
      answer: 1,925 USD

  - name: streamlit-place-an-order
    task: Place the order 0042, for oak planks to Santos by 2 April 2026. Insure it, and attach manifest.csv as its packing list.
    site: *streamlit
    files: files/manifest.csv
    command: *grade
    reference:
      calls:
        - wait: {seconds: 60, text: How quotes are made}
        - click: {ref: tab "New order"}
        - type: {ref: textbox "Reference", text: "0042"}
        - select: {ref: combobox "Product", option: Oak planks}
        - select: {ref: combobox "Port", option: Santos}
        - type: {ref: textbox "Due date", text: 2026/04/02}
        - click: {ref: checkbox "Insure the cargo"}
        - upload: {ref: clickable "Packing list", file: manifest.csv}
        - find: {text: Place order}
        - click: {ref: button "Place order"}

  - name: datasette-collect-orders
    task: Save every page of this table as one CSV file.
    site: &datasette {command: {run: [../../bin/apps, -episode, datasette], env: [WEBAGENT_APPS], timeout: 3m}, ready: /}
    start: /freight/orders
    command: *grade
    reference:
      calls:
        - find: {text: Next page}
        - extract: {next: link "Next page"}
          says: Saved 240 rows

  - name: datasette-edit-a-query
    task: This query counts the orders of each status. Have it add up their quantity instead. How many units are shipped?
    site: *datasette
    start: /freight?sql=select+status,+count(*)+from+orders+group+by+1
    command: *grade
    reference:
      calls:
        - type: {ref: textbox "" editor, replace: count(*), text: sum(quantity)}
        - click: {ref: button "Run SQL"}
          says: Shipped | 11496
      answer: "11,496"
