"""Arrays to pictures, markup, figures and files."""
