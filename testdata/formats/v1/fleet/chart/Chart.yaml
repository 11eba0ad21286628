apiVersion: v2
name: motd
version: 1.0.0
