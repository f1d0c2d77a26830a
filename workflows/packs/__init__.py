"""What the packs add to this layer."""
