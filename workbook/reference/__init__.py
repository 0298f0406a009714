"""The rules reference: an article for each rule and entry, in our own words and with a campaign's own figures."""
