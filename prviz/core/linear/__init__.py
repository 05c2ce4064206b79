"""How the linear discriminants find their weights, which are on the monomials of the features."""
