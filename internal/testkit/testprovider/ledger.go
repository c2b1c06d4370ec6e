package testprovider

// Prices of a cached token, in units of the input price.
const (
	ReadPrice  = 0.1
	WritePrice = 1.25
)

// Ledger counts tokens. Input includes those read from the cache and written to it for a fee, and Output includes Thinking.
type Ledger struct {
	Requests             int
	Input, Read, Written int
	Output, Thinking     int
}

// InputCost is in units of the price of one input token.
func (l Ledger) InputCost() float64 {
	return float64(l.uncached()) + ReadPrice*float64(l.Read) + WritePrice*float64(l.Written)
}

func (l Ledger) uncached() int { return l.Input - l.Read - l.Written }

// bill enters one request, and returns its entry.
func (l *Ledger) bill(p prompt, use cacheUse, r reply) Ledger {
	entry := Ledger{1, p.tokens(), use.read, use.written, r.tokens() + thinkingTokens, thinkingTokens}
	*l = Ledger{l.Requests + 1, l.Input + entry.Input, l.Read + entry.Read, l.Written + entry.Written, l.Output + entry.Output, l.Thinking + entry.Thinking}
	return entry
}
