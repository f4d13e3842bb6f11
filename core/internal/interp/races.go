package interp

// visit says who touched a byte since it was last ordered with everyone. The zero visit is nobody.
type visit struct {
	// group and item count from 1, and are several if they stand for more than one.
	group, item int32
	// barriers counts those that the launch had passed.
	barriers int32
}

const several = -1

// history holds a byte's visits by the kind of access.
type history struct{ read, written, updated visit }

func (v visit) isUnorderedWith(now visit) bool {
	return v.group != 0 && (v.group != now.group || v.barriers == now.barriers && v.item != now.item)
}

func (v *visit) add(now visit) {
	if v.isUnorderedWith(now) {
		if now.item = several; v.group != now.group {
			now.group = several
		}
	}
	*v = now
}

// watch rejects an access that only the order of work-items separates from another. Two plain writes
// may meet, since a second run in the contrary order shows whether they agree.
func (w *item) watch(o *object, offset uint64, a access) {
	if o.histories == nil {
		o.histories = make([]history, len(o.data))
	}
	now := visit{int32(w.groupsStarted), int32(w.number + 1), int32(w.barriers)}
	for i := range a.size {
		h := &o.histories[offset+i]
		own, others := &h.read, [...]visit{h.written, h.updated}
		if a.atomic {
			own, others[1] = &h.updated, h.read
		} else if a.writes {
			own, others[0] = &h.written, h.read
		}
		if others[0].isUnorderedWith(now) || others[1].isUnorderedWith(now) {
			reject("work-items race for a byte of memory")
		}
		own.add(now)
	}
}
