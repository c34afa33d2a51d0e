package analyze

// Exhaustive turns every shortcut off.
func (o Options) Exhaustive() Options {
	o.exhaustive = true
	return o
}
