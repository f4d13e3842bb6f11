package marshal

import (
	"encoding/json"
	"testing"
)

func TestShapes(t *testing.T) {
	type item struct {
		Name string `json:"name,omitempty"`
		Size int    `json:"size"`
	}
	value := struct {
		Items    []item     `json:"items"`
		None     []int      `json:"none"`
		Absent   *item      `json:"absent,omitempty"`
		Null     *item      `json:"null"`
		Mask     uint64     `json:"mask"`
		Lanes    [][]uint32 `json:"lanes"`
		Memory   []byte     `json:"memory"`
		Done     bool       `json:"done"`
		Untagged int
	}{Items: []item{{"a", -1}, {}}, Mask: 1<<64 - 1, Lanes: [][]uint32{{1<<32 - 1}}, Memory: []byte{1, 2}, Done: true}
	const want = `{"items":[{"name":"a","size":-1},{"size":0}],"none":[],"null":null,` +
		`"mask":"18446744073709551615","lanes":[[4294967295]],"memory":"AQI=","done":true}`
	if got := string(JSON(value)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStringsSurvive(t *testing.T) {
	text := "é😀\u2028"
	for c := range rune(128) {
		text += string(c)
	}
	var got string
	if err := json.Unmarshal(JSON(text), &got); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
}
