- insert:
    - id: reconnect
      name: dsh-lifeline
    - id: failure-capsule
      name: dsh-lifeline/failure-capsule
