"""The operations of governance, and the steps that they share with its engine."""
