package report

// htmlTable is a long list in the page's data. reports/html/modules/rows.js reads it.
//
// It is stored by column, and each number as its difference from the number above. Namespaces are much alike, so the
// differences repeat, and compress to a fraction of what rows do.
type htmlTable struct {
	Columns []differences `json:"columns"`
	// Each row may end in a list. Lengths says how much of Rest is each row's, up to the last row that has any.
	Lengths []int       `json:"lengths"`
	Rest    differences `json:"rest"`
}

type differences struct {
	Steps []int32 `json:"steps"`
	last  int
}

func (d *differences) add(number int) {
	d.Steps = append(d.Steps, int32(number-d.last)) //nolint:gosec // Memory ends long before 2³¹ items.
	d.last = number
}

// row has indexes into the page's texts, and then counts or indexes into other tables.
type row []int

// with appends numbers to a row's texts.
func (r row) with(numbers ...int) row { return append(r, numbers...) }

func (t *htmlTable) add(cells row, rest ...int) {
	if t.Columns == nil {
		t.Columns = make([]differences, len(cells))
	}
	if len(rest) > 0 {
		without := len(t.Columns[0].Steps) - len(t.Lengths)
		t.Lengths = append(t.Lengths, make([]int, without)...)
		t.Lengths = append(t.Lengths, len(rest))
	}
	for i, number := range cells {
		t.Columns[i].add(number)
	}
	for _, number := range rest {
		t.Rest.add(number)
	}
}
