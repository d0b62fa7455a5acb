// Package packedjson stores a JSON value so that each string, and each list of member names, stands only once.
// It reads such a value several times as fast as the text can be read, and equal strings share their memory.
//
// A packed value is two blocks. The first holds an array of shapes, each of which is an array of member names, and the
// second holds the value. A block is three unsigned varints (the number of strings, the size of the text and the size of
// the heads), then the text, which is the distinct strings end to end, and then the heads. A head is an unsigned varint
// with a tag in its lowest three bits and a number in the rest.
//
//	[{"name":"db","port":5},{"name":"db","port":6}]
//
//	shapes  [["name","port"]]
//	text    db
//	heads   array 2, object 0, newString 2, natural 5, object 0, oldString 0, natural 6
package packedjson

// tag says what the number of a head means. Tags are stored, so a new one goes at the end.
type tag uint8

const (
	// constant has an index of constants.
	constant tag = iota
	// natural has the value of an integer that is not negative.
	natural
	// numeral is any other number. The string that spells it follows.
	numeral
	// newString has the length of a string, which is the next part of the text.
	newString
	// oldString has the index of an earlier newString.
	oldString
	// array has the count of the elements that follow.
	array
	// object has the index of a shape. A value follows for each of the shape's names.
	object

	tagBits = 3
)

// The constants.
const (
	nullConstant = iota
	falseConstant
	trueConstant
)
