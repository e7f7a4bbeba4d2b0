"""Steps that several operations or engines share. They declare no operation."""
