"""The browser page: `src` is the page, `bridge` is what it calls, and the rest builds it."""
