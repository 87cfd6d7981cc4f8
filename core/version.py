"""The name and version that capsules and the DSH plugin carry."""

NAME = "dsh-lifeline"
VERSION = "0.2.0"
