"""Reads and checks what a user defines: kgbuild.yaml, rules and plugins."""
