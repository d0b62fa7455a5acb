- name: stock
  runs: [{name: crossplane-system/crossplane, image: crossplane/crossplane:v2.0.0, args: [core, start]}]
  may:
    - &providers user:providers create providers.pkg.crossplane.io
    - user:compositions update compositions.apiextensions.crossplane.io
    - user:bound-locally create providers.pkg.crossplane.io dev
  want:
    - user:providers indirect */* operator/crossplane
    - user:compositions conditional */* operator/crossplane

- name: no controller in the input
  may: [*providers]
  want: [user:providers conditional */* operator/crossplane]
