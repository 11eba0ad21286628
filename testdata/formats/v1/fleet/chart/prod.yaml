first: good
