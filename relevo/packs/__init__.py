"""The packs: products built on Relevo, which an organisation switches on."""
