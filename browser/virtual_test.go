package browser

import (
	"testing"
	"time"
)

// virtualList draws only the rows in sight, of 300. row is an expression for the content of row i.
func virtualList(attributes, row string) string {
	return `<div id=pane ` + attributes + ` style="height:300px;overflow:auto"><div id=rows style="height:9000px;position:relative"></div></div><script>
		(pane.onscroll = () => {
			const first = Math.floor(pane.scrollTop / 30);
			rows.innerHTML = Array.from({length: Math.min(11, 300 - first)}, (_, n) => first + n)
				.map(i => '<div style="position:absolute;height:30px;top:' + i * 30 + 'px">' + ` + row + ` + '</div>').join('');
		})()</script>`
}

var orders = virtualList("", `'Order ' + i + '. <button onclick="report(' + i + ')">Open</button>'`)

func TestFindScrollsThroughAVirtualList(t *testing.T) {
	shorten(t, &answerLimit, time.Minute)
	open(t, orders).reads("Only the rows in sight of this list are drawn").
		finds("Order 120.", "1 match", "scrolled to its first match").click("Open").reported("120")
}

func TestAFruitlessSearchLeavesTheListWhereItWas(t *testing.T) {
	f := open(t, orders).finds("Invoice", "No match")
	f.ok(f.Wait(f.ctx, 0, "")).shows("Order 0.")
}

func TestSelectScrollsThroughAVirtualList(t *testing.T) {
	f := open(t, `<div role=combobox aria-label=Port aria-expanded=true>None</div>`+
		virtualList("role=listbox", `'<div role=option onclick="report(' + i + ')">Port ' + i + '</div>'`))
	f.ok(f.Select(f.ctx, f.ref("Port"), "Port 90")).reported("90")
}

func TestAWholeListIsNotSaidToBePartlyDrawn(t *testing.T) {
	open(t, `<div style="height:200px;overflow:auto"><div style="height:900px;background:#eee">Map</div></div>`).reads("!drawn").finds("Invoice", "No match on this page")
}

func TestAPaneKeepsItsRefWhileItsRowsChange(t *testing.T) {
	f := open(t, orders).finds("Order 120.", "1 match")
	f.ok(f.Wait(f.ctx, 0, ""))
	holds(t, f.last.View.Text, "[e1] scrollable", "Order 120.")
}

func TestRowsThatReadAlikeAreEachCounted(t *testing.T) {
	open(t, virtualList("", `(i % 100 ? 'Order ' + i : 'Refund')`)).finds("Refund", "3 matches")
}

func TestAGridThatDeclaresMoreRowsIsNotSaidToLackOne(t *testing.T) {
	open(t, `<table aria-rowcount=90><tr><td>Ann</table>`).finds("Zed", "more rows than it draws", "!on this page")
}
