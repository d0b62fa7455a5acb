package cache

// Map remembers every result of some work. It is empty as its zero value, and is not safe for concurrent use.
type Map[Key comparable, Result any] map[Key]Result

// Of does the work unless the map has the result for that key. The work may itself ask for other keys.
func (m *Map[Key, Result]) Of(key Key, work func() Result) Result {
	if result, known := (*m)[key]; known {
		return result
	}
	if *m == nil {
		*m = Map[Key, Result]{}
	}
	result := work()
	(*m)[key] = result
	return result
}
