"""Openverse, Wikimedia Commons and Flickr. `options` alone loads without the HTTP stack."""
