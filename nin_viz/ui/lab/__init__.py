"""The tabs under the panels of Compare."""
