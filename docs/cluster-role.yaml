apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: masthead
rules:
  - { apiGroups: [''], resources: [componentstatuses], verbs: [list] }
  - { apiGroups: [''], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [get] }
  - { apiGroups: [''], resources: [nodes], verbs: [list, watch] }
  - { apiGroups: [''], resources: [pods], verbs: [list, watch] }
  - { apiGroups: ['apiregistration.k8s.io'], resources: [apiservices], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [daemonsets], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [deployments], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [statefulsets], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machinedeployments], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machinepools], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machines], verbs: [list, watch] }
  - { apiGroups: ['controlplane.cluster.x-k8s.io'], resources: [kubeadmcontrolplanes], verbs: [list, watch] }
  - {
      apiGroups: ['coordination.k8s.io'],
      resources: [leases],
      resourceNames: [kube-scheduler, kube-controller-manager],
      verbs: [get],
    }
  - { apiGroups: ['karpenter.sh'], resources: [nodeclaims], verbs: [list, watch] }
  - { apiGroups: ['karpenter.sh'], resources: [nodepools], verbs: [list, watch] }
  - { apiGroups: ['machine.sapcloud.io'], resources: [machinedeployments], verbs: [list, watch] }
  - { apiGroups: ['machine.sapcloud.io'], resources: [machines], verbs: [list, watch] }
  - { apiGroups: [''], resources: [events], verbs: [list] }
  - { nonResourceURLs: [/readyz, /version, /apis], verbs: [get] }
