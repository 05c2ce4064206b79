"""From scores to decisions: priors, loss and reject, and the equations of boundaries."""
