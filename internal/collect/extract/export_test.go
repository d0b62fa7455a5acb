package extract

import "secret-audit/internal/inventory"

// FinishUnpacked is Finish without pack.
func (b *Builder) FinishUnpacked() *inventory.Inventory { return b.sorted() }
