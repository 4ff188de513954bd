"""The voices that the owner has asked to have remembered, and the names that they give."""
