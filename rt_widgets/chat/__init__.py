"""The one client for chat endpoints, and the same treatment for plain functions."""
