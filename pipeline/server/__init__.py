"""`prosum serve`: an archive in the browser. What it shows and changes is `prosum.Archive`'s."""
