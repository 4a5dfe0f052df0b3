"""A module for each study: it runs it, and gives the result as JSON's data and as a view.

They take a while to import, so a front end does that when the first such question is asked.
"""
