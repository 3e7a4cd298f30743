"""Score the evidence that the product finds in lessons whose errors and good behaviours are labelled."""
