"""Decide one relation: a proof, a counterexample, or an account of what was tried.

`deciding` runs the methods in turn. Each of the other modules is one method, or a tool that methods share.
"""
