- insert:
    - id: reconnect
      name: dsh-lifeline/reconnect
    - id: failure-capsule
      name: dsh-lifeline/failure-capsule
    - id: lifeline-card
      name: dsh-lifeline
