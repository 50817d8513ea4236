services:
  main:
    build:
      context: ../environment
    volumes:
      - .:/tests:ro
      - ./private:/opt/lolbench/private:ro
      - ../solution:/solution:ro
