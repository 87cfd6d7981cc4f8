- insert:
    - id: reconnect
      name: dsh-lifeline/reconnect
    - id: failure-capsule
      name: dsh-lifeline/failure-capsule
    - id: lifeline-card
      name: dsh-lifeline
      group: true
# The card's row needs the package's bare name, so DSH would list it under the plugin's own title.
# It lists no row that is inserted as a group. This makes it an ordinary row again.
- id: lifeline-card
  group: false
