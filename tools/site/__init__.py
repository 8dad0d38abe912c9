"""The course as a static site, with a deck of slides for each lesson. See docs/site.md."""
