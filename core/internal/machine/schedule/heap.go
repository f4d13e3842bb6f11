package schedule

// heap gives the place with the least key first, and among equal keys the earliest place.
type heap []int64

func (h *heap) push(key, place int32) {
	item := int64(key)<<32 | int64(place)
	items := append(*h, item)
	i := len(items) - 1
	for ; i > 0 && items[(i-1)/2] > item; i = (i - 1) / 2 {
		items[i] = items[(i-1)/2]
	}
	items[i], *h = item, items
}

func (h heap) key() int32   { return int32(h[0] >> 32) }
func (h heap) place() int32 { return int32(h[0]) }

func (h *heap) pop() {
	items := *h
	item, items := items[len(items)-1], items[:len(items)-1]
	if *h = items; len(items) == 0 {
		return
	}
	i := 0
	for child := 1; child < len(items); i, child = child, 2*child+1 {
		if child+1 < len(items) && items[child+1] < items[child] {
			child++
		}
		if item <= items[child] {
			break
		}
		items[i] = items[child]
	}
	items[i] = item
}
