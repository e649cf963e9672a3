"""How stages take options, hand over files and skip finished work."""
