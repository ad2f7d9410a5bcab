"""The Organize page, and the plan dialog that other pages borrow."""
