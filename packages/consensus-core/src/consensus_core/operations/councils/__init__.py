"""Councils, and who may sit on one."""
