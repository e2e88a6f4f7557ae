"""What a learner is told of Pom Pom.

The seasons are alike, and so are fruit and vegetables. So a feature says what a card would do and
never which one it is, and a lesson about one season holds for all four.
"""
