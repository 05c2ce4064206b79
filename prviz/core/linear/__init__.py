"""What the linear discriminants share: weights on the monomials of the features."""
